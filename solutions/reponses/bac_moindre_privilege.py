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
