"""Alembic exécute ce fichier, dans la transaction que lui ouvre `migration.py`."""

from alembic import context

context.configure(
    connection=context.config.attributes["transaction"], version_table="service_version"
)
context.run_migrations()
