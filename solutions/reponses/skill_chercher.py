# %% faux="hors du skill"
def chercher(dossier, mot):
    textes = [f.read_text() for f in (dossier / "references").rglob("*.md")]
    return [x for texte in textes for x in texte.splitlines() if mot.lower() in x.lower()]


# %% faux="dans un sous-dossier"
def chercher(dossier, mot):
    textes = [f.read_text() for f in dossier.glob("references/*.md") if not f.is_symlink()]
    return [x for texte in textes for x in texte.splitlines() if mot.lower() in x.lower()]


# %% juste="sans les fonctions de la leçon"
def chercher(dossier, mot):
    fichiers = [f.resolve() for f in dossier.glob("references/**/*.md") if f.is_file()]
    fichiers = [f for f in fichiers if dossier.resolve() in f.parents]
    lignes = [x for f in fichiers for x in f.read_text(encoding="utf-8").splitlines(True)]
    return [x for x in lignes if re.search(re.escape(mot), x, re.IGNORECASE)]


# %% faux="sans/../rh"
def chercher(dossier, mot):
    fichiers = [f for f in dossier.glob("references/**/*.md") if dossier in f.resolve().parents]
    lignes = [x for f in fichiers for x in f.read_text(encoding="utf-8").splitlines(True)]
    return [x for x in lignes if re.search(re.escape(mot), x, re.IGNORECASE)]


# %% faux="qui reste dans le skill"
def chercher(dossier, mot):
    lignes = []
    for f in sorted((dossier / "references").rglob("*.md")):
        if f.is_file() and not f.is_symlink():
            lignes += [
                x
                for x in f.read_text(encoding="utf-8").splitlines()
                if mot.casefold() in x.casefold()
            ]
    return lignes


# %% faux="lignes identiques"
def chercher(dossier, mot):
    lignes = []
    for f in sorted((dossier / "references").rglob("*.md")):
        if f.is_file() and f.resolve().is_relative_to(dossier.resolve()):
            lignes += [
                x
                for x in f.read_text(encoding="utf-8").splitlines()
                if mot.casefold() in x.casefold()
            ]
    return list(dict.fromkeys(lignes))


# %% faux="« (ttc »"
def chercher(dossier, mot):
    fichiers = [f.resolve() for f in dossier.glob("references/**/*.md") if f.is_file()]
    textes = [f.read_text("utf-8") for f in fichiers if f.is_relative_to(dossier.resolve())]
    return [x for texte in textes for x in texte.splitlines() if re.search(mot, x, re.IGNORECASE)]


# %% faux="espaces comprises"
def chercher(dossier: Path, mot: str) -> list[str]:
    lignes = []
    for fichier in (dossier / "references").rglob("*.md"):
        if fichier.is_file() and fichier.resolve().is_relative_to(dossier.resolve()):
            texte = fichier.read_text(encoding="utf-8")
            lignes += [x for x in texte.splitlines() if mot.strip().lower() in x.lower()]
    return lignes
