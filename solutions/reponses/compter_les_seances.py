# %% faux="Pour 0 minutes de cours"
def compter_seances(minutes_de_cours, minutes_par_seance):
    return minutes_de_cours // minutes_par_seance + 1


# %% faux="votre fonction renvoie `2`"
def compter_seances(minutes_de_cours, minutes_par_seance):
    return round(minutes_de_cours / minutes_par_seance)


# %% juste="sans math"
def compter_seances(minutes_de_cours, minutes_par_seance):
    return len(range(0, minutes_de_cours, minutes_par_seance))


# %% faux="Attendu : l'entier `3`"
def compter_seances(minutes_de_cours, minutes_par_seance):
    return -(-minutes_de_cours / minutes_par_seance // 1)


# %% faux="Pour 0 minutes de cours"
def compter_seances(minutes_de_cours, minutes_par_seance):
    return max(1, -(-minutes_de_cours // minutes_par_seance))


# %% faux="votre fonction renvoie"
def compter_seances(minutes_de_cours, minutes_par_seance):
    return int(minutes_de_cours / minutes_par_seance + 0.99)
