"""`atelier nouveau` : le projet d'un agent, qui ne dépend pas d'`atelier`."""

import re
import shutil
import tempfile
import time
from pathlib import Path

from atelier import service
from atelier.creation.dossier import copier_le_gabarit, dossier_neuf
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import decoder, ecrire_sans_risque, lire_le_dossier

GABARIT = Path(__file__).with_name("gabarit_projet")
SERVICE = Path(service.__file__).parent
PARTAGES = ("encadrement.py", "modeles/complements.py")  # ces fichiers du moteur n'importent qu'ADK


def nouveau_projet(dossier: str | Path) -> Path:
    """Écrit le projet dans ce dossier, neuf ou vide, et en renvoie le chemin absolu."""
    dossier = Path(dossier).expanduser()
    with dossier_neuf(dossier) as projet:
        copier_le_gabarit(GABARIT, projet)
        copier_le_gabarit(SERVICE, projet / "mon_agent/service")
        for nom in PARTAGES:
            ecrire_sans_risque(projet / "mon_agent" / nom, (SERVICE.parent / nom).read_bytes())
    return dossier.resolve()


def actualiser_le_projet(dossier: str | Path) -> Path | None:
    """Donne à un projet le service d'aujourd'hui, et ses paquets. Renvoie où est gardé l'ancien.

    Les données ne changent pas ici : le service les reprend à son prochain démarrage.
    """
    projet = Path(dossier).expanduser().resolve()
    # Le paquet `mon_agent` a pu être renommé.
    paquets = [f.parent for f in projet.glob("*/serveur.py") if (f.parent / "agent.py").is_file()]
    if len(paquets) != 1:
        raise ErreurAtelier(
            f"{projet} n'est pas un projet d'« atelier nouveau » : donnez le dossier qui contient "
            "mon_agent/ et requirements.txt."
        )
    actuel = paquets[0] / "service"
    try:
        _ajouter_les_paquets(projet / "requirements.txt")
        if dict(lire_le_dossier(actuel)) == dict(lire_le_dossier(SERVICE)):
            return None
        sauvegardes = projet / ".sauvegardes"
        ecrire_sans_risque(sauvegardes / ".gitignore", b"*\n")
        date = time.strftime("%Y-%m-%d-")
        ancien = Path(tempfile.mkdtemp(prefix=date, dir=sauvegardes)) / "service"
        copier_le_gabarit(SERVICE, neuf := ancien.with_name("neuf"))
        if actuel.exists():  # sinon, une mise à jour s'est arrêtée entre ces deux déplacements
            shutil.move(actuel, ancien)
        shutil.move(neuf, actuel)
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible d'écrire dans {projet} ({erreur.strerror or erreur}) : arrêtez son "
            "serveur, vérifiez vos droits, puis relancez la commande."
        ) from erreur
    return ancien


def _ajouter_les_paquets(fichier: Path) -> None:
    """Ceux qui lui manquent. Les versions que le projet a choisies restent."""
    texte = decoder(fichier.read_bytes()) if fichier.exists() else ""
    presents = {nom.lower().replace("_", "-") for nom in re.findall(r"^[\w.-]+", texte, re.M)}
    epingles = (GABARIT / "requirements.txt.txt").read_text(encoding="utf-8").splitlines()
    manquants = [x for x in epingles if "==" in x and x.partition("==")[0] not in presents]
    if manquants:
        ecrire_sans_risque(fichier, "\n".join([*texte.splitlines(), *manquants, ""]).encode())
