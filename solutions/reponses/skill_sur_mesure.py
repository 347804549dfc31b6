# %% faux="n'est jamais déclaré"
def equiper(outil):
    fiche = Frontmatter(name="stock", description="Stock.", metadata={"adk_inject_state": True})
    stock = Skill(frontmatter=fiche, instructions=outil.__name__ + " {user:site?}")
    return SkillToolset([stock], additional_tools=[outil])


# %% faux="le modèle lit"
def equiper(outil):
    metadata = {"adk_additional_tools": [outil.__name__]}
    fiche = Frontmatter(name="stock", description="Stock.", metadata=metadata)
    stock = Skill(frontmatter=fiche, instructions=outil.__name__ + " {user:site?}")
    return SkillToolset([stock], additional_tools=[outil])


# %% faux="un corps qui cite"
def equiper(outil):
    nom = outil.__qualname__
    meta = {"adk_inject_state": True, "adk_additional_tools": [nom]}
    skill = Skill(
        frontmatter=Frontmatter(name="stock", description="Consulte le stock.", metadata=meta),
        instructions="Appelle " + nom + " pour le site {user:site?}.",
    )
    return SkillToolset([skill], additional_tools=[outil])


# %% juste="depuis le texte d'un SKILL.md"
from google.adk.skills import load_skill_from_markdown


def equiper(outil):
    texte = """---
name: stock
description: Stock.
metadata:
  adk_inject_state: true
  adk_additional_tools: [OUTIL]
---
Pour {user:site?}, appelle OUTIL."""
    stock = load_skill_from_markdown(texte.replace("OUTIL", outil.__name__))
    return SkillToolset(skills=[stock], additional_tools=[outil])
