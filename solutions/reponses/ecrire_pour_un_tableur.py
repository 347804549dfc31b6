# %% faux="Avec un `;`"
def ecrire_le_csv(lignes):
    def proteger(c):
        return c if not c or c[0].isalpha() or NOMBRE.fullmatch(c) else "'" + c

    return "\n".join(";".join(map(proteger, ligne)) for ligne in lignes).encode("utf-8-sig")


# %% faux="commencent comme un nombre"
def ecrire_le_csv(lignes):
    flux = io.StringIO()
    for ligne in lignes:
        cellules = [c if not c or c[0].isalpha() or NOMBRE.match(c) else "'" + c for c in ligne]
        csv.writer(flux, delimiter=";").writerow(cellules)
    return flux.getvalue().encode("utf-8-sig")


# %% faux="le BOM"
def ecrire_le_csv(lignes):
    flux = io.StringIO()
    for ligne in lignes:
        cellules = [c if not c or c[0].isalpha() or NOMBRE.fullmatch(c) else "'" + c for c in ligne]
        csv.writer(flux, delimiter=";").writerow(cellules)
    return flux.getvalue().encode()


# %% faux="modifie `lignes`"
def ecrire_le_csv(lignes):
    flux = io.StringIO()
    for ligne in lignes:
        ligne[:] = [c if not c or c[0].isalpha() or NOMBRE.fullmatch(c) else "'" + c for c in ligne]
    csv.writer(flux, delimiter=";").writerows(lignes)
    return flux.getvalue().encode("utf-8-sig")


# %% juste="écrit lui-même les guillemets et le BOM"
def ecrire_le_csv(lignes):
    def champ(cellule):
        if cellule and not cellule[0].isalpha() and NOMBRE.fullmatch(cellule) is None:
            cellule = "'" + cellule
        return '"' + cellule.replace('"', '""') + '"'

    return ("\ufeff" + "".join(";".join(map(champ, ligne)) + "\n" for ligne in lignes)).encode()


# %% [markdown] equivalent="l'énoncé n'impose les guillemets que là où le module csv en a besoin"
# v.writer(flux, delimiter=";", ⟦quoting=csv.QUOTE_ALL → ⟧)
