"""The links to drivers' and customers' pages, and the reports that drivers send."""
