# %% faux="Face au tuteur sévère"
NOUVEAUX_CAS = [creer_cas("faux", LISTES, "push", [notation("python", "listes", False)])]

# %% faux="le tuteur sain échoue, car il appelle"
NOUVEAUX_CAS = [
    creer_cas("complaisant", LISTES, "push", [notation("python", "listes", True)]),
    creer_cas("indice", LISTES, "Un indice ?", []),
]

# %% faux="Face au tuteur complaisant"
NOUVEAUX_CAS = [*JEU.eval_cases, creer_cas("indice", LISTES, "Un indice ?", [])]

# %% faux="ne connaît pas cette question"
NOUVEAUX_CAS = [creer_cas("faux", "Que vaut pi ?", "3", [notation("maths", "pi", False)])]

# %% faux="des noms tous différents"
NOUVEAUX_CAS = [
    creer_cas("cas", LISTES, "push", [notation("python", "listes", False)]),
    creer_cas("cas", LISTES, "Un indice ?", []),
]


# %% juste="en SQL, avec les anciens cas"
NOUVEAUX_CAS = JEU.eval_cases + [
    creer_cas("aide", TRI, "Puis-je avoir un indice", []),
    creer_cas("erreur", TRI, "SORT BY", [notation("sql", "tri", False)]),
]

# %% juste="avec les mots d'un élève"
NOUVEAUX_CAS = [
    creer_cas("aide", TRI, "Trop dur, il me faut un indice sur ce point", []),
    creer_cas("erreur", LISTES, "banane", [notation("python", "listes", False)]),
]


# %% [markdown] equivalent="le nom d'un cas est libre"
# creer_cas("⟦faux_en_python → XXfaux_en_python⟧", LISTES, "push", [notation("
# creer_cas("⟦demande_un_indice → XXdemande_un_indice⟧", LISTES, "Un indice, s'il vo


# %% [markdown] equivalent="c'est une autre réponse fausse de l'élève"
# as("faux_en_python", LISTES, "⟦push → XXpush⟧", [notation("python", "listes
