"""Un faux convertisseur, qui ne fait que se laisser importer."""
