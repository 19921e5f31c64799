"""mpxj: plan a project, write it in each format of the arguments, and read it back."""

import sys

import jpype
import mpxj  # noqa: F401 (it adds its jars to the class path)

jpype.startJVM(
    "-Dlog4j2.loggerContextFactory=org.apache.logging.log4j.simple.SimpleLoggerContextFactory"
)

from java.lang import Double  # noqa: E402
from java.time import LocalDateTime  # noqa: E402
from org.mpxj import Duration, ProjectFile, Relation, TimeUnit  # noqa: E402
from org.mpxj.cpm import MicrosoftScheduler  # noqa: E402
from org.mpxj.reader import UniversalProjectReader  # noqa: E402
from org.mpxj.writer import FileFormat, UniversalProjectWriter  # noqa: E402

project = ProjectFile()
project.setDefaultCalendar(project.addDefaultBaseCalendar())
builder = project.addResource()
builder.setName("Ada")
previous = None
for name, days in [("Dig", 3), ("Build", 10), ("Paint", 2.5)]:
    task = project.addTask()
    task.setName(name)
    task.setDuration(Duration.getInstance(days, TimeUnit.DAYS))
    task.setActualDuration(Duration.getInstance(0, TimeUnit.DAYS))
    task.setRemainingDuration(task.getDuration())
    task.setCost(Double.valueOf(100.0 * days))
    if previous:
        task.addPredecessor(Relation.Builder().predecessorTask(previous))
    previous = task
MicrosoftScheduler().schedule(project, LocalDateTime.of(2024, 1, 1, 8, 0))

for kind in sys.argv[1:]:
    file = f"plan.{kind}"
    UniversalProjectWriter(FileFormat.valueOf(kind)).write(project, file)
    found = UniversalProjectReader().read(file)
    print([resource.getName() for resource in found.getResources()])
    for task in found.getTasks():
        before = [relation.getPredecessorTask().getID() for relation in task.getPredecessors()]
        print(task.getID().toString() + "\t" + task.getName(), before, task.getCost())
        print(task.getStart(), task.getFinish(), task.getDuration())
jpype.shutdownJVM()
