// What javac's tree API finds in each file named on standard input. See ../oracle.py for the fields.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.util.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class Read extends TreePathScanner<Void, Void> {
  static Trees trees;
  static final Map<String, Read> READERS = new LinkedHashMap<>();
  final Map<String, List<String>> found = new TreeMap<>();
  final Deque<String> owners = new ArrayDeque<>();
  boolean typed;
  int depth;
  String method;

  public static void main(String[] arguments) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<String> paths = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
    var manager = compiler.getStandardFileManager(null, null, null);
    // The project's dependencies are not here, so attribution must go on past its errors.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    var sources = manager.getJavaFileObjectsFromStrings(paths.stream().filter(path -> !path.endsWith("module-info.java")).toList());
    JavacTask task = (JavacTask) compiler.getTask(null, manager, problem -> {}, options, null, sources);
    trees = Trees.instance(task);
    var units = task.parse();
    for (CompilationUnitTree unit : units) READERS.computeIfAbsent(pathOf(unit), path -> new Read()).scan(unit, null);
    // Attribution adds constructors and calls that the source lacks, so it comes second.
    if (arguments.length == 0) task.analyze();
    for (CompilationUnitTree unit : units) {
      Read reader = READERS.get(pathOf(unit));
      reader.typed = true;
      if (arguments.length == 0) reader.scan(unit, null);
      String fields = reader.found.entrySet().stream().map(each -> "," + quoted(each.getKey()) + ":" + each.getValue()).collect(Collectors.joining());
      System.out.println("{\"path\":" + quoted(pathOf(unit)) + fields + "}");
    }
  }

  static String pathOf(CompilationUnitTree unit) { return unit.getSourceFile().getName(); }

  static String quoted(Object text) {
    return text.toString().chars().mapToObj(each -> String.format("\\u%04x", each)).collect(Collectors.joining("", "\"", "\""));
  }

  static String bare(Tree type) { return type.toString().replaceAll("(?s)<.*", ""); }

  void add(String key, Object value) { found.computeIfAbsent(key, each -> new ArrayList<>()).add(quoted(value)); }

  void add(String key, String owner, Object value) {
    if (owner != null && !typed) found.computeIfAbsent(key, each -> new ArrayList<>()).add("[" + quoted(owner) + "," + quoted(value) + "]");
  }

  /** The qualified name, or null inside a body. */
  String declare(Name name, ModifiersTree modifiers) {
    if (typed) return null;
    add("declared", name);
    add("words", name);
    if (depth > 0 || name.isEmpty() || name.contentEquals("<init>")) return null;
    String qualified = owners.isEmpty() ? name.toString() : owners.peek() + "." + name;
    add("defines", qualified);
    for (AnnotationTree each : modifiers.getAnnotations()) add("decorated_by", qualified, each.getAnnotationType());
    return qualified;
  }

  @Override public Void visitImport(ImportTree node, Void nothing) {
    if (!typed) add("imports", node.getQualifiedIdentifier().toString().replace(".*", ""));
    return super.visitImport(node, nothing);
  }

  @Override public Void visitClass(ClassTree node, Void nothing) {
    String name = declare(node.getSimpleName(), node.getModifiers());
    if (node.getExtendsClause() != null) add("inherits", name, bare(node.getExtendsClause()));
    for (Tree each : node.getImplementsClause()) add("inherits", name, bare(each));
    String outer = method;
    method = null;
    owners.push(name == null ? "" : name);
    super.visitClass(node, nothing);
    owners.pop();
    method = outer;
    return null;
  }

  @Override public Void visitMethod(MethodTree node, Void nothing) {
    method = declare(node.getName(), node.getModifiers());
    for (VariableTree each : node.getParameters()) add("has_parameter", method, each.getName());
    if (node.getReturnType() != null) add("returns", method, node.getReturnType());
    depth++;
    super.visitMethod(node, nothing);
    depth--;
    method = null;
    return null;
  }

  @Override public Void visitBlock(BlockTree node, Void nothing) {
    depth++;
    super.visitBlock(node, nothing);
    depth--;
    return null;
  }

  @Override public Void visitVariable(VariableTree node, Void nothing) {
    String name = declare(node.getName(), node.getModifiers());
    if (node.getInitializer() instanceof LiteralTree literal && node.getModifiers().getFlags().contains(Modifier.FINAL))
      if (literal.getValue() instanceof Integer || literal.getValue() instanceof String) add("has_value", name, literal);
    depth++;
    super.visitVariable(node, nothing);
    depth--;
    return null;
  }

  @Override public Void visitThrow(ThrowTree node, Void nothing) {
    if (node.getExpression() instanceof NewClassTree made) add("raises", method, bare(made.getIdentifier()));
    return super.visitThrow(node, nothing);
  }

  @Override public Void visitIdentifier(IdentifierTree node, Void nothing) {
    refer(node.getName());
    return null;
  }

  @Override public Void visitMemberSelect(MemberSelectTree node, Void nothing) {
    refer(node.getIdentifier());
    return super.visitMemberSelect(node, nothing);
  }

  @Override public Void visitMemberReference(MemberReferenceTree node, Void nothing) {
    add("words", node.getName());
    return super.visitMemberReference(node, nothing);
  }

  void refer(Name name) {
    if (!typed) add("words", name);
    else if (isWritten() && trees.getElement(getCurrentPath()) instanceof TypeElement type && trees.getPath(type) != null)
      add("files", pathOf(trees.getPath(type).getCompilationUnit()));
  }

  boolean isWritten() {
    return trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), getCurrentPath().getLeaf()) > 0;
  }

  @Override public Void visitNewClass(NewClassTree node, Void nothing) {
    // javac reads an enum's constant as if it were made with `new`.
    boolean isConstant = getCurrentPath().getParentPath().getLeaf() instanceof VariableTree made && made.getType() != null && made.toString().contains("/*public static final*/");
    if (!typed && !isConstant) {
      add("called", bare(node.getIdentifier()).replaceAll(".*\\.", ""));
      add("calls", bare(node.getIdentifier()));
      add("uses", bare(node.getIdentifier()));
    }
    return super.visitNewClass(node, nothing);
  }

  @Override public Void visitMethodInvocation(MethodInvocationTree node, Void nothing) {
    if (!typed) add("called", node.getMethodSelect().toString().replaceAll("(?s).*\\.", ""));
    else if (trees.getElement(getCurrentPath()) instanceof ExecutableElement called && called.getKind() == ElementKind.METHOD)
      if (!called.getEnclosingElement().getSimpleName().isEmpty()) add("calls", called.getEnclosingElement().getSimpleName() + "." + called.getSimpleName());
    return super.visitMethodInvocation(node, nothing);
  }
}
