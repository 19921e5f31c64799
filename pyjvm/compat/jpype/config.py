"""jpype.config. These steer how JPype ends HotSpot, and change nothing here."""

onexit = True
destroy_jvm = True
free_resources = True
