# %% faux="le drapeau `SKILL_LIFECYCLE`"
config = SkillLifecycleConfig(skill_overrides={"csv-data-profiler": SkillLifecycleMode.EPHEMERAL})
toolset = SkillToolset(skills, lifecycle_config=config)

# %% faux="a aussi perdu"
with patch.dict(os.environ, ADK_ENABLE_SKILL_LIFECYCLE="1"):
    toolset = SkillToolset(skills, lifecycle_config=tous_ephemeres)

# %% faux="il manque le corps de `csv-data-profiler`"
toolset = SkillToolset([skill for skill in skills if skill.name != "csv-data-profiler"])

# %% juste="par la variable d'environnement, en nommant ceux qui restent"
os.environ["ADK_ENABLE_SKILL_LIFECYCLE"] = "1"
durables = {s.name: SkillLifecycleMode.PERSISTENT for s in skills if s.name != "csv-data-profiler"}
config = SkillLifecycleConfig(default_mode=SkillLifecycleMode.EPHEMERAL, skill_overrides=durables)
toolset = SkillToolset(skills, lifecycle_config=config)
del os.environ["ADK_ENABLE_SKILL_LIFECYCLE"]
