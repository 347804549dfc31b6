"""Les tables du service, rangées à côté de celles d'ADK. Les dates sont celles de `time.time()`.

Pour changer une table, ajoutez aussi une étape dans `migrations/versions/`.
"""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

TABLES = MetaData()

reglages = Table(
    "service_reglages",
    TABLES,
    Column("nom", Text, primary_key=True),
    Column("valeur", Text, nullable=False),
)

comptes = Table(
    "service_comptes",
    TABLES,
    Column("nom", Text, primary_key=True),
    Column("responsable", Boolean, nullable=False),
    Column("empreinte", Text),  # aucune pour un compte retiré, dont le nom reste pris
    Column("serie", Text, nullable=False),
)

compteurs = Table(
    "service_compteurs",
    TABLES,
    Column("cle", Text, primary_key=True),
    Column("nombre", Integer, nullable=False),
    Column("fin", Double, nullable=False, index=True),
)

conversations = Table(
    "service_conversations",
    TABLES,
    Column("personne", Text, primary_key=True),
    Column("session", Text, primary_key=True),
    Column("titre", Text),
    Column("date", Double, nullable=False),
    # Le tour qui a réservé cette conversation, et jusqu'à quand.
    Column("tour", Text),
    Column("echeance", Double, index=True),
    Index("ix_service_conversations_recentes", "personne", "date", "session"),
)

demandes = Table(
    "service_demandes",
    TABLES,
    Column("appel", Text, primary_key=True),  # l'identifiant de la confirmation, chez ADK
    Column("demandeur", Text, nullable=False),
    Column("session", Text, nullable=False),
    Column("outil", Text, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("motif", Text, nullable=False),
    Column("date", Double, nullable=False),
    Column("etat", Text, nullable=False),
    Column("responsable", Text),
    Column("accord", Boolean),
    Column("a_transmettre", Boolean, nullable=False, default=False, index=True),
    Column("lancements", Integer, nullable=False, default=0),
    Column("resultat", JSON),
    Column("fin", Double),  # aucune tant que la demande reste sous les yeux des responsables
    Index("ix_service_demandes_par_fin", "fin", "date", "appel"),
    Index("ix_service_demandes_par_session", "demandeur", "session"),
)

fichiers = Table(
    "service_fichiers",
    TABLES,
    Column("personne", Text, primary_key=True),
    Column("session", Text, primary_key=True),  # vide pour un fichier `user:`
    Column("nom", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("type", Text),  # aucun pour une partie de texte
    Column("nom_affiche", Text),
    Column("metadonnees", JSON, nullable=False),
    Column("date", Double, nullable=False),
    Column("taille", Integer, nullable=False),
    Column("octets", LargeBinary, nullable=False),
)
