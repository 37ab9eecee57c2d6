"""The parameters of the search."""

from typing import Any

NAMES = ['removed', 'string', 'split', 'beta', 'blink', 'ends', 'dear', 'dearp', 'recon', 'idle', 'tailmax', 'tailp', 'wait', 'clash', 'adjtw', 'reach', 'minstr', 'addreload', 'tailprice', 'jump', '_20', '_21', 'bl', 'rends', 'idlep', '_25', 'two', 'expect', 'pull', 'floor', 'epoch', 'reverse']
K: dict[str, Any] = {'removed': 8.5, 'string': 10.2, 'split': 0.5, 'beta': 0.15, 'blink': 0.008, 'ends': 0.02, 'dear': 0.86, 'dearp': 0.2, 'recon': 0.45, 'idle': 0.075, 'tailmax': 1.8, 'tailp': 0.85, 'wait': 0.12, 'clash': 1.25, 'adjtw': 0.07, 'reach': 2.3, 'expect': 0.11, 'fleet': 0, 'fleetend': 0.5, '_20': 0, '_21': 0, '_25': 0, 'bl': 0, 'rends': 1, 'idlep': 0.45, 'two': 1.4, 'pull': 0.12, 'minstr': 0.6, 'addreload': 0.2, 'tailprice': 1.1, 'jump': 0.05, 'reverse': 0, 'descent': 3, 'round': 0.006, 'warm': 0.3, 'worth': 20, 'nearest': 64, 'lead': 36.0, 'matrix': 2000, 't0': 2.8, 't1': 0.018, 'soft': 1, 'up': 1.85, 'share': 0.126, 'share1': 0.006, 'floor': 0.1, 'local': 1, 'quench': 0.97, 'trouble': 0.0, 'epoch': 500, 'curve': 1, 'tl': 0, 'lp0': 8.0, 'softt': 1, 'softl': 1}
