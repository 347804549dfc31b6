# %% faux="Quand le serveur distant est arrêté, le modèle reçoit `'Failed"
class Filet(BaseAgent):
    delai: float

    async def _run_async_impl(self, ctx):
        try:
            async with asyncio.timeout(self.delai):
                evenements = [e async for e in self.sub_agents[0].run_async(ctx)]
        except Exception:
            evenements = [Event(author=self.name, content=types.ModelContent("Il ne répond pas."))]
        for evenement in evenements:
            yield evenement


# %% faux="Un verdict tardif"
class Filet(BaseAgent):
    delai: float

    async def _run_async_impl(self, ctx):
        async for evenement in self.sub_agents[0].run_async(ctx):
            if evenement.error_code:
                evenement = Event(author=self.name, content=types.ModelContent("Il ne répond pas."))
            yield evenement


# %% faux="Quand l'agent distant se tait"
import time


class Filet(BaseAgent):
    delai: float

    async def _run_async_impl(self, ctx):
        fin = time.monotonic() + self.delai
        async for evenement in self.sub_agents[0].run_async(ctx):
            if evenement.error_code or time.monotonic() > fin:
                yield Event(author=self.name, content=types.ModelContent("Il ne répond pas."))
                return
            yield evenement


# %% juste="relaie au fil de l'eau"
class Filet(BaseAgent):
    delai: float

    async def _run_async_impl(self, ctx):
        echec = False
        try:
            async with asyncio.timeout(self.delai):
                async for evenement in self.sub_agents[0].run_async(ctx):
                    echec = echec or bool(evenement.error_code)
                    yield evenement
        except TimeoutError:
            echec = True
        if echec:
            yield Event(author=self.name, content=types.ModelContent("Le service ne répond pas."))
