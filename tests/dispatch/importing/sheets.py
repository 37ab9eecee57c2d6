"""Small tables, and what an import asks about them."""

DATE = "2027-03-15"
ACCEPT = {"layout": "accept"}


def sheet(header, *cells):
    rows = [f"Name {at};{at} Mill Lane;{cell}" for at, cell in enumerate(cells, 1)]
    return "\n".join([f"Customer;Address;{header}", *rows])


def keys(take, content, **more):
    questions = take(content, dry_run=True, **more).questions
    return [doubt.key for question in questions for doubt in question.doubts or [question]]


def proposals(take, content, **more):
    (question,) = take(content, dry_run=True, **more).questions
    return {doubt.key: doubt.options[0].value for doubt in question.doubts or [question]}
