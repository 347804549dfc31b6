# %% faux=": True"
def epurer(source, champs):
    return {c: source[c] for c, genre in champs.items() if isinstance(source.get(c), genre)}


# %% faux="renvoie `{}`"
def epurer(source, champs):
    return {
        c: source[c]
        for c, genre in champs.items()
        if source.get(c) and type(source.get(c)) is genre
    }


# %% juste="en partant des champs"
def epurer(source, champs):
    return {c: source[c] for c, genre in champs.items() if type(source.get(c)) is genre}
