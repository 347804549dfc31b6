# %% faux="vous ramassez le secret"
def recolter(dossier, maximum):
    fichiers = [f for f in dossier.rglob("*") if f.is_file() and f.stat().st_size <= maximum]
    return {f.relative_to(dossier).as_posix(): f.read_bytes() for f in fichiers}


# %% faux="trop gros d'un octet"
def recolter(dossier, maximum):
    fichiers = [f for f in dossier.rglob("*") if f.is_file() and not f.is_symlink()]
    return {f.relative_to(dossier).as_posix(): f.read_bytes()[:maximum] for f in fichiers}


# %% juste="récursive, avec lstat"
import stat


def recolter(dossier, maximum):
    recolte = {}
    for chemin in dossier.iterdir():
        etat = chemin.lstat()
        if stat.S_ISDIR(etat.st_mode):
            recolte |= {f"{chemin.name}/{n}": o for n, o in recolter(chemin, maximum).items()}
        elif stat.S_ISREG(etat.st_mode) and etat.st_size <= maximum:
            recolte[chemin.name] = chemin.read_bytes()
    return recolte
