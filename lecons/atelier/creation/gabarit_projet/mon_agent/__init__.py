"""Les réglages viennent de l'environnement, et sinon du fichier `.env` du projet."""

from io import StringIO
from pathlib import Path

from dotenv import dotenv_values, load_dotenv

from .service.encodage import decoder

PROJET = Path(__file__).resolve().parents[1]


class ReglageRefuse(SystemExit):
    """Arrête la commande, quelle qu'elle soit, sur une phrase qui dit quoi écrire dans `.env`."""


def lire_le_fichier_env(dossier: Path) -> StringIO:
    fichier = dossier / ".env"
    texte = decoder(fichier.read_bytes()) if fichier.is_file() else ""
    # Sous PowerShell, « echo MODEL=… >> .env » ajoute de l'UTF-16 à un fichier en UTF-8.
    return StringIO(texte.replace("\0", ""), newline=None)


if dotenv_values(stream=lire_le_fichier_env(Path(__file__).parent)):
    raise ReglageRefuse(
        "Git garde mon_agent/.env : une clé y serait publiée. Déplacez ses réglages dans "
        f"{PROJET / '.env'}, et n'y laissez que des commentaires."
    )
load_dotenv(stream=lire_le_fichier_env(PROJET))
