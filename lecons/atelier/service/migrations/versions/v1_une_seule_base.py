"""Les comptes, les compteurs, les conversations, les demandes et les fichiers entrent en base."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "service_reglages",
        Column("nom", Text, primary_key=True),
        Column("valeur", Text, nullable=False),
    )
    op.create_table(
        "service_comptes",
        Column("nom", Text, primary_key=True),
        Column("responsable", Boolean, nullable=False),
        Column("empreinte", Text),
        Column("serie", Text, nullable=False),
    )
    op.create_table(
        "service_compteurs",
        Column("cle", Text, primary_key=True),
        Column("nombre", Integer, nullable=False),
        Column("fin", Double, nullable=False, index=True),
    )
    op.create_table(
        "service_conversations",
        Column("personne", Text, primary_key=True),
        Column("session", Text, primary_key=True),
        Column("titre", Text),
        Column("date", Double, nullable=False),
        Column("tour", Text),
        Column("echeance", Double, index=True),
    )
    op.create_index(
        "ix_service_conversations_recentes",
        "service_conversations",
        ["personne", "date", "session"],
    )
    op.create_table(
        "service_demandes",
        Column("appel", Text, primary_key=True),
        Column("demandeur", Text, nullable=False),
        Column("session", Text, nullable=False),
        Column("outil", Text, nullable=False),
        Column("arguments", JSON, nullable=False),
        Column("motif", Text, nullable=False),
        Column("date", Double, nullable=False),
        Column("etat", Text, nullable=False),
        Column("responsable", Text),
        Column("accord", Boolean),
        Column("a_transmettre", Boolean, nullable=False, index=True),
        Column("lancements", Integer, nullable=False),
        Column("resultat", JSON),
        Column("fin", Double),
    )
    op.create_index("ix_service_demandes_par_fin", "service_demandes", ["fin", "date", "appel"])
    op.create_index("ix_service_demandes_par_session", "service_demandes", ["demandeur", "session"])
    op.create_table(
        "service_fichiers",
        Column("personne", Text, primary_key=True),
        Column("session", Text, primary_key=True),
        Column("nom", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("type", Text),
        Column("nom_affiche", Text),
        Column("metadonnees", JSON, nullable=False),
        Column("date", Double, nullable=False),
        Column("taille", Integer, nullable=False),
        Column("octets", LargeBinary, nullable=False),
    )
