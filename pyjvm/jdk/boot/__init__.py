"""Creating a VM, booting the class library on it, and what that asks of the system."""
