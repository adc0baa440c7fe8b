// What the TypeScript compiler finds in each file named on standard input. See ../oracle.py for the fields.
const fs = require("fs");
const path = require("path");
const ts = require("typescript");

const files = fs.readFileSync(0, "utf8").split("\n").filter(Boolean);
const program = ts.createProgram(files, { allowJs: true, noResolve: true, noLib: true, types: [], jsx: ts.JsxEmit.Preserve });
const checker = program.getTypeChecker();
const settings = new Map();

// No package is installed, so the repository's own are found as a package manager would link them.
const manifests = ts.sys.readDirectory(".", [".json"], ["**/node_modules"], ["**/package.json"]);
const workspaces = new Map(manifests.map((each) => [ts.readConfigFile(each, ts.sys.readFile).config?.name, path.resolve(path.dirname(each))]));
const packageOf = (name) => name.match(/^(@[^/]+\/)?[^/]*/)[0];
function linked(file) {
  const inside = file.split("/node_modules/").pop();
  return inside !== file && workspaces.has(packageOf(inside)) ? workspaces.get(packageOf(inside)) + inside.slice(packageOf(inside).length) : file;
}
const disk = { ...ts.sys, directoryExists: undefined, realpath: linked, fileExists: (file) => ts.sys.fileExists(linked(file)), readFile: (file) => ts.sys.readFile(linked(file)) };

function optionsFor(file) {
  const config = ts.findConfigFile(path.dirname(path.resolve(file)), ts.sys.fileExists);
  if (!settings.has(config)) {
    const host = { ...disk, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
    const options = config ? ts.getParsedCommandLineOfConfigFile(config, {}, host).options : {};
    settings.set(config, { ...options, allowJs: true, moduleResolution: ts.ModuleResolutionKind.Bundler });
  }
  return settings.get(config);
}

const isRequire = (node) => node && ts.isCallExpression(node) && node.expression.getText() === "require";
const named = (node) => (node.name && (ts.isIdentifier(node.name) || ts.isPrivateIdentifier(node.name)) ? node.name.text : null);
const isImported = (declaration) => ts.isImportSpecifier(declaration) || ts.isImportClause(declaration) || ts.isNamespaceImport(declaration);

function read(file) {
  const source = program.getSourceFile(file);
  const found = { path: file, defines: [], declared: [], imports: [], calls: [], called: [], uses: [], words: [], files: [] };
  for (const relation of ["inherits", "has_parameter", "has_default", "has_value", "raises", "returns"]) found[relation] = [];

  function load(specifier, isStatement) {
    found.words.push(...specifier.split(/\W+/));
    if (isStatement) found.imports.push(specifier);
    const resolved = ts.resolveModuleName(specifier, path.resolve(file), optionsFor(file), disk).resolvedModule;
    if (resolved) found.files.push(path.relative(".", linked(resolved.resolvedFileName)));
    // Its entry point is a file that only a build makes.
    else if (workspaces.has(packageOf(specifier))) found.files.push("?");
  }

  function describe(name, node) {
    found.defines.push(name);
    for (const clause of node.heritageClauses || []) for (const base of clause.types) found.inherits.push([name, base.expression.getText()]);
    const value = node.initializer;
    if (value && (ts.isNumericLiteral(value) || ts.isStringLiteral(value)) && ts.isVariableDeclaration(node) && node.parent.flags & ts.NodeFlags.Const)
      found.has_value.push([name, JSON.stringify(ts.isNumericLiteral(value) ? Number(value.text) : value.text)]);
    const callable = value && ts.isFunctionLike(value) ? value : node;
    if (!ts.isFunctionLike(callable)) return;
    for (const parameter of callable.parameters.flatMap((each) => each.name.elements || each).filter(named)) {
      found.has_parameter.push([name, named(parameter)]);
      if (parameter.initializer && ts.isNumericLiteral(parameter.initializer)) found.has_default.push([name, `${named(parameter)}=${parameter.initializer.text}`]);
    }
    if (callable.type) found.returns.push([name, callable.type.getText()]);
    (function throws(each) {
      if (ts.isThrowStatement(each) && ts.isNewExpression(each.expression)) found.raises.push([name, each.expression.expression.getText()]);
      if (!ts.isFunctionLike(each)) ts.forEachChild(each, throws);
    })(callable.body || callable);
  }

  for (const statement of source.statements) {
    if (ts.isVariableStatement(statement)) {
      for (const each of statement.declarationList.declarations) if (named(each) && !isRequire(each.initializer)) describe(named(each), each);
    } else if (named(statement) && !ts.isImportEqualsDeclaration(statement) && !(statement.flags & ts.NodeFlags.GlobalAugmentation)) {
      describe(named(statement), statement);
      for (const member of statement.members || []) if (named(member)) describe(`${named(statement)}.${named(member)}`, member);
    }
  }

  (function visit(node) {
    if ((ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier) load(node.moduleSpecifier.text, true);
    if (ts.isImportSpecifier(node) || (ts.isExportSpecifier(node) && node.parent.parent.moduleSpecifier)) found.imports.push((node.propertyName || node.name).text);
    if ((ts.isImportClause(node) || ts.isNamespaceImport(node) || ts.isImportSpecifier(node)) && node.name) found.imports.push(node.name.text);
    if (ts.isImportTypeNode(node) && node.argument.literal) load(node.argument.literal.text, false);
    if (ts.isCallExpression(node) && node.arguments.length && ts.isStringLiteralLike(node.arguments[0]))
      if (isRequire(node) || node.expression.kind === ts.SyntaxKind.ImportKeyword) load(node.arguments[0].text, isRequire(node));
    if (named(node) && ts.isDeclaration(node) && !isImported(node)) found.declared.push(named(node));
    if (ts.isBinaryExpression(node) && ts.isPropertyAccessExpression(node.left)) found.declared.push(node.left.name.text);
    if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
      found.words.push(node.text);
      const declaration = checker.getSymbolAtLocation(node)?.declarations?.[0];
      if (declaration && isImported(declaration) && node.parent !== declaration && ts.isInExpressionContext(node)) found.uses.push(node.text);
    }
    if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node)) {
      const callee = ts.skipOuterExpressions(node.expression || node.tag);
      const last = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
      const declaration = checker.getSymbolAtLocation(last)?.declarations?.[0];
      found.called.push(last.getText());
      if (declaration && ts.isImportSpecifier(declaration)) {
        const original = (declaration.propertyName || declaration.name).text;
        found.calls.push(original);
        found.called.push(original, checker.getAliasedSymbol(checker.getSymbolAtLocation(last)).name);
      } else if (declaration && ts.isFunctionDeclaration(declaration)) found.calls.push(last.text);
      else if (declaration && ts.isMethodDeclaration(declaration) && named(declaration.parent)) found.calls.push(`${named(declaration.parent)}.${last.text}`);
    }
    ts.forEachChild(node, visit);
  })(source);
  return found;
}

for (const file of files) console.log(JSON.stringify(read(file)));
