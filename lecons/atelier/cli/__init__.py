"""La commande `atelier`.

Chaque verbe est un module de ce dossier, avec `declarer(analyseur)` et `executer(options)`. Un
verbe n'importe ce dont il a besoin que dans `executer` : `atelier --help` reste immédiat. Il trouve
son cours dans `options.cours`.
"""

import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from atelier.cli._analyseur import Analyseur
from atelier.cli._cours import cours_du_verbe
from atelier.socle.erreurs import ErreurAtelier


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # une console Windows n'a pas tous les signes
    analyseur = Analyseur(prog="atelier", description="Atelier ADK. Sans verbe, ouvre le cours.")
    verbes = analyseur.add_subparsers(title="verbes", metavar="VERBE")
    noms = sorted(m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_"))
    for nom in noms:
        module = import_module(f"{__name__}.{nom}")
        verbe = verbes.add_parser(nom, help=module.__doc__, description=module.__doc__)
        module.declarer(verbe)
        verbe.set_defaults(executer=module.executer)
    mots = list(sys.argv[1:] if arguments is None else arguments)
    if not mots or (mots[0].startswith("-") and mots[0] not in ("-h", "--help")):
        mots.insert(0, "ouvrir")
    options = analyseur.parse_args(mots)
    try:
        with cours_du_verbe(options) as options.cours:
            return int(options.executer(options))
    except ErreurAtelier as erreur:
        print(erreur, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrompu.", file=sys.stderr)
        return 130
