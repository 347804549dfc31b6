# %% faux="au second message"
def creer_relance(interroger, exploiter, abandonner, essais_max):
    def examiner(donnees_finances=None, faits: int = 0):
        faits += 1
        route = "oui" if donnees_finances else "non" if faits >= essais_max else "encore"
        return Event(route=route, state={"faits": faits})

    routes = {"oui": exploiter, "non": abandonner, "encore": interroger}
    return Workflow(name="relance", edges=[(START, interroger, examiner, routes)])


# %% faux="le nombre d'essais est"
def creer_relance(interroger, exploiter, abandonner, essais_max):
    def examiner(donnees_finances=None, faits: int = 0):
        faits += 1
        route = "oui" if donnees_finances else "non" if faits > essais_max else "encore"
        return Event(route=route, state={"faits": faits if route == "encore" else 0})

    routes = {"oui": exploiter, "non": abandonner, "encore": interroger}
    return Workflow(name="relance", edges=[(START, interroger, examiner, routes)])


# %% faux="une boucle bornée"
def creer_relance(interroger, exploiter, abandonner, essais_max):
    def examiner(donnees_finances=None, faits: int = 0):
        faits += 1
        route = "oui" if donnees_finances else "non" if faits >= essais_max else "encore"
        return Event(route=route)

    routes = {"oui": exploiter, "non": abandonner, "encore": interroger}
    return Workflow(name="relance", edges=[(START, interroger, examiner, routes)])


# %% juste="avec une clé temp:, et la boucle en une seule chaîne"
def creer_relance(interroger, exploiter, abandonner, essais_max):
    def examiner(ctx):
        essais = ctx.state["temp:essais"] = ctx.state.get("temp:essais", 0) + 1
        if ctx.state.get("donnees_finances") is not None:
            return Event(route="obtenu")
        return Event(route="encore" if essais < essais_max else "perdu")

    routes = {"obtenu": exploiter, "encore": interroger, "perdu": abandonner}
    return Workflow(name="relance", edges=[(START, interroger, examiner, routes)])


# %% juste="remet le compte à zéro en sortant"
def creer_relance(interroger, exploiter, abandonner, essais_max):
    def examiner(donnees_finances=None, faits: int = 0):
        faits += 1
        route = "oui" if donnees_finances else "non" if faits >= essais_max else "encore"
        return Event(route=route, state={"faits": faits if route == "encore" else 0})

    routes = {"oui": exploiter, "non": abandonner, "encore": interroger}
    return Workflow(name="relance", edges=[(START, interroger, examiner, routes)])
