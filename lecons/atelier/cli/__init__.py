"""La commande `atelier`.

Chaque verbe est un module de ce dossier, avec `declarer(analyseur)` et `executer(options)`. Un
verbe n'importe ce dont il a besoin que dans `executer` : `atelier --help` reste immédiat. Il trouve
son cours dans `options.cours`.
"""

import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module, invalidate_caches
from pathlib import Path

# Rien du moteur ne s'importe ici : une mise à jour interrompue a pu en mélanger deux versions.
_COURS = Path(__file__).resolve().parents[3]


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Une console Windows n'a pas tous les signes ; une commande tuée a dit ce qu'elle a fait.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        if (code := _finir_la_mise_a_jour()) is None:
            return _executer(arguments)
        if code:
            return code
        for nom in [nom for nom in sys.modules if nom.partition(".")[0] == "atelier"]:
            del sys.modules[nom]
        invalidate_caches()
        return int(import_module(__name__).main(arguments))
    except KeyboardInterrupt:
        print("Interrompu.", file=sys.stderr)
        return 130


def _finir_la_mise_a_jour() -> int | None:
    """Lance le moteur qu'a emporté le journal (installation/journal.py) ; `None` s'il n'y en a pas."""
    try:
        journal = (_COURS / ".reprise" / "operation.zip").read_bytes()
    except OSError:
        return None
    import subprocess
    import tempfile
    import zipfile

    try:
        zipfile.ZipFile(io.BytesIO(journal)).getinfo("__main__.py")
    except (KeyError, zipfile.BadZipFile):
        return None
    with tempfile.TemporaryDirectory() as dossier:
        Path(dossier, "copie.zip").write_bytes(journal)
        return subprocess.call([sys.executable, Path(dossier, "copie.zip"), _COURS])


def _executer(arguments: Sequence[str] | None) -> int:
    from atelier.cli._analyseur import Analyseur
    from atelier.cli._cours import cours_du_verbe
    from atelier.socle.erreurs import ErreurAtelier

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
