# %% faux="ne dit rien"
class Alerte(BaseAgent):
    seuil: float = 50

    async def _run_async_impl(self, ctx):
        risque = ctx.session.state["score_risque"]
        message = None if risque["score"] <= self.seuil else f"Attention : {risque}"
        yield Event(author=self.name, message=message)


# %% faux="pas de réglage `seuil`"
class Alerte(BaseAgent):
    async def _run_async_impl(self, ctx):
        risque = ctx.session.state["score_risque"]
        message = None if risque["score"] < 50 else f"Attention : {risque}"
        yield Event(author=self.name, message=message)


# %% faux="y figure"
class Alerte(BaseAgent):
    seuil: float = 50

    async def _run_async_impl(self, ctx):
        risque = ctx.session.state["score_risque"]
        message = None if risque["score"] < self.seuil else f"Attention : {risque['score']}"
        yield Event(author=self.name, message=message)


# %% juste="un événement vide sous le seuil"
class Alerte(BaseAgent):
    seuil: float = 50

    async def _run_async_impl(self, ctx):
        risque = ctx.session.state["score_risque"]
        message = None if risque["score"] < self.seuil else f"Attention : {risque}"
        yield Event(author=self.name, message=message)
