"""The platform's management beans. The VM supplies their natives in place of libmanagement's."""
