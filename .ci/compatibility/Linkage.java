import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Checks that every class, method and field that the compiled library uses exists on this
 * JVM's class path, also in code that the minimal application does not reach.
 */
public class Linkage {

	/** Kafka Streams calls these only in versions that have their return type. */
	private static final Set<String> NEWER_METHODS = Set.of("handleError", "handleSerializationError");

	private static final ClassLoader loader = ClassLoader.getSystemClassLoader();

	private static final Set<String> missing = new TreeSet<>();

	public static void main(String[] args) throws IOException {
		try (Stream<Path> files = Files.walk(Path.of(args[0]))) {
			for (Path file : files.filter((each) -> each.toString().endsWith(".class")).toList()) {
				ClassReader reader = new ClassReader(Files.readAllBytes(file));
				require(reader.getClassName(), reader.getClassName(), null, null);
				reader.accept(new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
					@Override
					public MethodVisitor visitMethod(int access, String name, String type, String signature,
							String[] exceptions) {
						return NEWER_METHODS.contains(name) ? null : new References(reader.getClassName());
					}
				}, ClassReader.SKIP_DEBUG);
			}
		}
		missing.forEach(System.err::println);
		System.exit(missing.isEmpty() ? 0 : 1);
	}

	private static void require(String user, String owner, String member, String descriptor) {
		try {
			Class<?> type = Class.forName(owner.replace('/', '.'), false, loader);
			// The JDK's and our own members were checked by the compiler.
			if (member == null || type.getClassLoader() != loader || owner.startsWith("dev/sluice") || type.isArray()
					|| has(type, member, descriptor) || has(Object.class, member, descriptor)) {
				return;
			}
		}
		catch (ClassNotFoundException | LinkageError ex) {
			descriptor = " (" + ex + ")";
		}
		missing.add(user + " needs " + owner + " " + member + descriptor);
	}

	private static boolean has(Class<?> type, String member, String descriptor) {
		if (member.equals("<init>")) {
			return Stream.of(type.getDeclaredConstructors())
				.anyMatch((each) -> Type.getConstructorDescriptor(each).equals(descriptor));
		}
		boolean declared = descriptor.startsWith("(")
				? Stream.of(type.getDeclaredMethods())
					.anyMatch((each) -> each.getName().equals(member)
							&& Type.getMethodDescriptor(each).equals(descriptor))
				: Stream.of(type.getDeclaredFields())
					.anyMatch((each) -> each.getName().equals(member)
							&& Type.getDescriptor(each.getType()).equals(descriptor));
		return declared || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
			.anyMatch((parent) -> has(parent, member, descriptor));
	}

	private static final class References extends MethodVisitor {

		private final String user;

		References(String user) {
			super(SpringAsmInfo.ASM_VERSION);
			this.user = user;
		}

		@Override
		public void visitTypeInsn(int opcode, String type) {
			require(this.user, type, null, null);
		}

		@Override
		public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
			if (type != null) {
				require(this.user, type, null, null);
			}
		}

		@Override
		public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
			require(this.user, owner, name, descriptor);
		}

		@Override
		public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
			require(this.user, owner, name, descriptor);
		}

		@Override
		public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
			Stream.of(arguments).forEach(this::visitLdcInsn);
		}

		@Override
		public void visitLdcInsn(Object value) {
			if (value instanceof Handle handle) {
				require(this.user, handle.getOwner(), handle.getName(), handle.getDesc());
			}
			else if (value instanceof Type type && type.getSort() == Type.OBJECT) {
				require(this.user, type.getInternalName(), null, null);
			}
		}

	}

}
