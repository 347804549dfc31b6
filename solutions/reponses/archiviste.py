# %% faux="`state_delta` porte cette clé"
class Archiviste(BaseAgent):
    async def _run_async_impl(self, ctx):
        etat = ctx.session.state
        if score := etat.get("score_risque"):
            fiche = {"niveau": score["niveau"], "fournisseur": etat["fournisseur"]}
            liste = etat.get("user:evaluations", []) + [fiche]
            etat["user:evaluations"] = liste
            yield Event(author=self.name)


# %% faux="Après une autre évaluation"
class Archiviste(BaseAgent):
    async def _run_async_impl(self, ctx):
        etat = ctx.session.state
        if score := etat.get("score_risque"):
            fiche = {"niveau": score["niveau"], "fournisseur": etat["fournisseur"]}
            liste = [fiche]
            yield Event(author=self.name, state={"user:evaluations": liste})


# %% faux="pas un générateur asynchrone"
class Archiviste(BaseAgent):
    async def _run_async_impl(self, ctx):
        etat = ctx.session.state
        if score := etat.get("score_risque"):
            fiche = {"niveau": score["niveau"], "fournisseur": etat["fournisseur"]}
            liste = etat.get("user:evaluations", []) + [fiche]
            return Event(author=self.name, state={"user:evaluations": liste})


# %% faux="vérifiez son orthographe"
class Archiviste(BaseAgent):
    async def run_async_impl(self, ctx):
        etat = ctx.session.state
        if score := etat.get("score_risque"):
            fiche = {"niveau": score["niveau"], "fournisseur": etat["fournisseur"]}
            liste = etat.get("user:evaluations", []) + [fiche]
            yield Event(author=self.name, state={"user:evaluations": liste})


# %% juste="avec le raccourci state"
class Archiviste(BaseAgent):
    async def _run_async_impl(self, ctx):
        etat = ctx.session.state
        if score := etat.get("score_risque"):
            fiche = {"niveau": score["niveau"], "fournisseur": etat["fournisseur"]}
            liste = etat.get("user:evaluations", []) + [fiche]
            yield Event(author=self.name, state={"user:evaluations": liste})
