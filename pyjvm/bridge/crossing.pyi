from pyjvm.launcher.configuration import Configuration

class Machine:
    realm: object
    def __init__(self, configuration: Configuration) -> None: ...
