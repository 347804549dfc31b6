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


# %% faux="renvoie `{'note':"
def epurer(source, champs):
    return {
        c: v
        for c, v in source.items()
        if type(v) is champs.get(c) or (type(v) is int and champs.get(c) is float)
    }


# %% faux="'ville': ''"
def epurer(source, champs):
    return {c: v for c, v in source.items() if type(v) is champs.get(c) and v not in ("", [])}


# %% faux="la source elle-même"
def epurer(source, champs):
    r = {c: v for c, v in source.items() if type(v) is champs.get(c)}
    return source if r == source else r
