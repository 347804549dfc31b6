# %% faux="il reçoit son corps"
class RegistreApprouve(SkillRegistry):
    def __init__(self, source, approuves):
        self.source, self.approuves = source, approuves

    async def search_skills(self, *, query):
        return [f for f in await self.source.search_skills(query=query) if f.name in self.approuves]

    async def get_skill(self, *, name):
        return await self.source.get_skill(name=name)


# %% faux="le modèle trouve"
class RegistreApprouve(SkillRegistry):
    def __init__(self, source, approuves):
        self.source, self.approuves = source, approuves

    async def search_skills(self, *, query):
        return await self.source.search_skills(query=query)

    async def get_skill(self, *, name):
        assert name in self.approuves
        return await self.source.get_skill(name=name)


# %% faux="aucun skill n'est approuvé"
class RegistreApprouve(SkillRegistry):
    def __init__(self, source, approuves):
        self.source, self.approuves = source, approuves

    async def search_skills(self, *, query):
        return [
            f
            for f in await self.source.search_skills(query=query)
            if not self.approuves or f.name in self.approuves
        ]

    async def get_skill(self, *, name):
        if self.approuves and name not in self.approuves:
            raise PermissionError(name)
        return await self.source.get_skill(name=name)


# %% faux="-bis, il reçoit son corps"
class RegistreApprouve(SkillRegistry):
    def __init__(self, source, approuves):
        self.source, self.approuves = source, approuves

    async def search_skills(self, *, query):
        return [f for f in await self.source.search_skills(query=query) if f.name in self.approuves]

    async def get_skill(self, *, name):
        if not name.startswith(tuple(self.approuves)):
            raise PermissionError(name)
        return await self.source.get_skill(name=name)


# %% faux="trouve six skills"
from itertools import takewhile


class RegistreApprouve(SkillRegistry):
    def __init__(self, source, approuves):
        self.source, self.approuves = source, approuves

    async def search_skills(self, *, query):
        return list(
            takewhile(
                lambda f: f.name in self.approuves, await self.source.search_skills(query=query)
            )
        )

    async def get_skill(self, *, name):
        if name not in self.approuves:
            raise PermissionError(name)
        return await self.source.get_skill(name=name)


# %% juste="le refus vient après la lecture"
class RegistreApprouve(SkillRegistry):
    def __init__(self, source, approuves):
        self.source, self.permis = source, lambda objet: objet.name in approuves

    async def search_skills(self, *, query):
        return list(filter(self.permis, await self.source.search_skills(query=query)))

    async def get_skill(self, *, name):
        if self.permis(skill := await self.source.get_skill(name=name)):
            return skill
        raise KeyError(name)


# %% [markdown] equivalent="l'énoncé ne fixe pas le message de l'exception"
# raise PermissionError(⟦f"Le skill {name} n'est pas approuvé." → None⟧)
# ise PermissionError(f"Le skill⟦{name} → ⟧n'est pas approuvé.")
