// Spreadsheet formulas, with left recursion for the tool to rewrite.
grammar Formula;

formula : '=' term EOF ;
term
    : <assoc=right> term '^' term          # Power
    | '-' term                             # Negation
    | term operator=('*' | '/') term       # Product
    | term operator=('+' | '-') term       # Sum
    | NAME '(' (term (',' term)*)? ')'     # Call
    | CELL (':' CELL)?                     # Range
    | NUMBER                               # Number
    | '(' term ')'                         # Group
    ;

CELL : [A-Z]+ [0-9]+ ;
NAME : [A-Z]+ ;
NUMBER : [0-9]+ ('.' [0-9]+)? ;
SPACE : [ \t]+ -> skip ;
