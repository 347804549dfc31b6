# %% faux="n'a pas de prénom"
def ecrire_consigne(matiere):
    return f"Tu enseignes {matiere} à {{user:prenom}}."


# %% faux="une consigne où ADK a mis le prénom"
def ecrire_consigne(matiere):
    return f"Tu enseignes {matiere} à {{prenom?}}."


# %% faux="la consigne cite {matiere}"
def ecrire_consigne(matiere):
    return "Tu enseignes {matiere} à {user:prenom?}."


# %% juste="sans f-string"
def ecrire_consigne(matiere):
    return "Élève : {user:prenom?}\nMatière : " + matiere


# %% faux="déjà insérée par Python"
def ecrire_consigne(matiere):
    return "Tu enseignes {matiere?} à {user:prenom?}."


# %% juste="avec une majuscule à la matière"
def ecrire_consigne(matiere):
    return f"{matiere.capitalize()} est ta matière. Ton élève : {{user:prenom?}}"
