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
