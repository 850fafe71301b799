"""Small automatic changes to a function: operators, constants, transposes, arguments, bounds."""

import ast
import copy

OPERATORS = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add, ast.MatMult),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
}
FUNCTIONS = {
    "sum": "mean",
    "mean": "sum",
    "max": "min",
    "min": "max",
    "argmin": "argmax",
    "nanargmin": "argmin",
    "ones": "zeros",
    "zeros": "ones",
    "std": "var",
    "log": "log10",
    "exp": "exp2",
}


def changed(node, **fields):
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def replacements(node, parameters):
    match node:
        case ast.BinOp(left, op, right):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), ()))
            if isinstance(op, ast.Sub | ast.Div):
                yield changed(node, left=right, right=left)
        case ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), ()))
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), ()))
        case ast.UnaryOp(ast.USub(), operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Attribute(attr=name) if name in FUNCTIONS:
            yield changed(node, attr=FUNCTIONS[name])
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in parameters:
            yield from (ast.Name(other, ast.Load()) for other in parameters if other != name)
            if name[0].isupper():
                yield ast.Attribute(node, "T", ast.Load())
        case ast.Call(function, arguments, keywords):
            if any(keyword.arg == "axis" for keyword in keywords):
                yield changed(node, keywords=[])
            if ast.unparse(function) in ("abs", "np.abs", "np.sqrt", "np.sort"):
                yield arguments[0]
            if ast.unparse(function) == "range":
                for step in (ast.Add(), ast.Sub()):
                    bound = ast.BinOp(arguments[-1], step, ast.Constant(1))
                    yield changed(node, args=[*arguments[:-1], bound])


def mutants(source):
    """{the changed line: the whole mutant}"""
    tree = ast.parse(source)
    parameters = [argument.arg for argument in tree.body[0].args.args]
    original = ast.unparse(tree).splitlines()
    found = {}
    for node in list(ast.walk(tree)):
        for replacement in replacements(node, parameters):
            mutant = ast.unparse(copy.deepcopy(tree, {id(node): copy.deepcopy(replacement)}))
            lines = zip(mutant.splitlines(), original, strict=True)
            found[next(new.strip() for new, old in lines if new != old)] = mutant
    return found
