# %% faux="l'original est modifié"
def analyser(code, document):
    return run_confined([sys.executable, "-c", code, document], document.parent)


# %% faux="il lit le fichier voisin"
import tempfile


def analyser(code, document):
    with tempfile.TemporaryDirectory() as dossier:
        droits = Politique(lecture=[document.parent])
        return run_confined([sys.executable, "-c", code, document], dossier, politique=droits)


# %% faux="retrouve le brouillon"
def analyser(code, document):
    droits = Politique(lecture=[document])
    return run_confined([sys.executable, "-c", code, document], TRAVAIL, politique=droits)


# %% juste="une copie du document"
import shutil
import tempfile


def analyser(code, document):
    with tempfile.TemporaryDirectory() as dossier:
        shutil.copy(document, dossier)
        return run_confined(["python", "-c", code, document.name], dossier)


# %% faux="il lit `b"
import shutil
import tempfile
from pathlib import Path


def analyser(code, document):
    with tempfile.TemporaryDirectory() as d:
        copie = Path(d, document.name)
        copie.write_text(document.read_text(errors="replace"))
        document = copie
        return run_confined(
            [sys.executable, "-c", code, str(document.resolve())],
            d,
            30,
            politique=Politique(lecture=[document.resolve()]),
        )


# %% faux="retrouve le brouillon"
import shutil
import tempfile
from pathlib import Path


COMMUN = Path(tempfile.mkdtemp())


def analyser(code, document):
    for f in COMMUN.iterdir():
        if f.is_file():
            f.unlink()
    if d := COMMUN:
        return run_confined(
            [sys.executable, "-c", code, str(document.resolve())],
            d,
            30,
            politique=Politique(lecture=[document.resolve()]),
        )


# %% faux="donné par un chemin relatif"
import tempfile


def analyser(code, document):
    with tempfile.TemporaryDirectory() as dossier:
        politique = Politique(lecture=[document.resolve()])
        argv = [sys.executable, "-c", code, str(document)]
        return run_confined(argv, dossier, 60, politique=politique)


# %% [markdown] equivalent="l'énoncé ne fixe pas le délai"
# n run_confined(argv, dossier, ⟦10, → ⟧politique=Politique(lecture=[d
# n run_confined(argv, dossier, ⟦10 → 11⟧, politique=Politique(lecture=
