from pyjvm.bridge.wrappers.objects import ClassInfo

class JavaField:
    name: str
    access: int
    def __set__(self, instance: object, value: object) -> None: ...

def declared_fields(info: ClassInfo) -> list[JavaField]: ...
