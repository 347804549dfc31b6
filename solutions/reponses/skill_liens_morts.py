# %% faux="--n 3"
def liens_morts(corps, dossier):
    cites = re.findall(r"`((?:references|assets|scripts)/[^`]+)", corps)
    return sorted({c for c in cites if not (dossier / c).exists()})


# %% faux="votre fonction renvoie `['et/ou']`"
def liens_morts(corps, dossier):
    cites = [passage.split()[0] for passage in corps.split("`")[1::2] if "/" in passage]
    return sorted({c for c in cites if not (dossier / c).exists()})


# %% juste="sans expression régulière"
def liens_morts(corps, dossier):
    morts = []
    for passage in corps.split("`")[1::2]:
        chemin = passage.split()[0]
        if chemin.startswith(("references/", "assets/", "scripts/")):
            morts += [] if (dossier / chemin).exists() or chemin in morts else [chemin]
    return sorted(morts)
