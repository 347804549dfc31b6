# %% faux="la page reçoit la balise `<a>`"
def en_html(texte):
    return re.sub(r"\*\*([^*]+)\*\*", r"<strong>\1</strong>", texte)


# %% faux="Avec un mot en gras"
def en_html(texte):
    return html.escape(re.sub(r"\*\*([^*]+)\*\*", r"<strong>\1</strong>", texte))


# %% faux="Avec deux passages en gras"
def en_html(texte):
    return re.sub(r"\*\*(.+)\*\*", r"<strong>\1</strong>", html.escape(texte))


# %% faux="contient déjà"
def en_html(texte):
    return re.sub(r"\*\*([^*]+)\*\*", r"<strong>\1</strong>", texte.replace("<", "&lt;"))


# %% faux="écrit lui-même"
def en_html(texte):
    page = html.escape(re.sub(r"\*\*([^*]+)\*\*", r"<strong>\1</strong>", texte))
    return re.sub(r"&lt;(/?strong)&gt;", r"<\1>", page)


# %% faux="jamais refermé"
def en_html(texte):
    passages = html.escape(texte).split("**")
    return "".join(f"<strong>{p}</strong>" if rang % 2 else p for rang, p in enumerate(passages))


# %% juste="en découpant d'abord, et en échappant chaque passage sans ses guillemets"
def en_html(texte):
    page = ""
    for rang, passage in enumerate(re.split(r"[*]{2}([^*]+)[*]{2}", texte)):
        passage = passage.replace("&", "&amp;").replace("<", "&#60;")
        page += f"<strong>{passage}</strong>" if rang % 2 else passage
    return page
