# %% faux="il manque le titre du document"
def par_section(texte):
    return texte.split("\n## ")[1:]


# %% faux="votre liste est de longueur 4"
def par_section(texte):
    return [texte.splitlines()[0] + morceau for morceau in texte.split("\n## ")]


# %% faux="deux paragraphes chacune"
def par_section(texte):
    titre, *blocs = texte.split("\n\n")
    return [f"{titre} {a} {b}" for a, b in zip(blocs, blocs[1:]) if a.startswith("## ")]


# %% faux="déborde"
def par_section(texte):
    return [texte] * texte.count("\n## ")


# %% faux="un sous-titre"
def par_section(texte):
    titre, *sections = re.split(r"\n#{2,} ", texte)
    return [f"{titre.strip()}\n{s.strip()}" for s in sections]


# %% faux="de même titre"
def par_section(texte):
    titre, *lignes = texte.splitlines()
    sections, courante = {}, None
    for ligne in lignes:
        if ligne.startswith("## "):
            courante = sections.setdefault(ligne, [])
        elif courante is not None:
            courante.append(ligne)
    return ["\n".join([titre, nom, *corps]) for nom, corps in sections.items()]


# %% faux="Sans ligne vide"
def par_section(texte):
    titre, *sections = texte.split("\n\n## ")
    return [f"{titre}\n{s}" for s in sections]


# %% faux="sans ligne vide ni saut de ligne final"
def par_section(texte):
    titre = texte.splitlines()[0]
    return [
        f"{titre}\n{t}\n{c}"
        for t, c in re.findall(r"^## ([^\n]*)\n(.*?)(?=^## |\Z)", texte, re.M | re.S)
    ]


# %% juste="ligne à ligne, en gardant les dièses"
def par_section(texte):
    titre, *lignes = texte.splitlines()
    morceaux = []
    for ligne in lignes:
        if ligne.startswith("## "):
            morceaux.append(titre)
        if morceaux:
            morceaux[-1] += "\n" + ligne
    return morceaux


# %% juste="le titre du document en capitales"
def par_section(texte):
    titre, *sections = texte.split("\n## ")
    return [f"{titre[2:].strip().upper()} > {section}" for section in sections]


# %% [markdown] equivalent="la forme est libre : le titre peut garder son dièse"
# return [f"{titre.⟦removeprefix → removesuffix⟧('# ').strip()} : {section.str
# eturn [f"{titre.removeprefix('⟦ → XX⟧# ').strip()} : {section.strip
