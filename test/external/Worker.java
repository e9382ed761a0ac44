import java.time.Instant;
import java.util.*;
import org.camunda.bpm.client.ExternalTaskClient;
import org.camunda.bpm.client.exception.*;
import org.camunda.bpm.client.interceptor.auth.BasicAuthProvider;
import org.camunda.bpm.client.task.*;
import org.camunda.bpm.client.variable.ClientValues;

/** A worker as it would be written for Camunda 7. What it has seen goes into the dossier. */
public class Worker {
  public static class Address {
    public String street;
    public int floor;
  }

  public static void main(String[] arguments) throws Exception {
    // Run from its source, this file's classes are not on the class path, where the client would look for Address.
    Thread.currentThread().setContextClassLoader(Worker.class.getClassLoader());
    ExternalTaskClient client = ExternalTaskClient.create()
        .baseUrl(arguments[0])
        .addInterceptor(new BasicAuthProvider("worker", arguments[1]))
        .asyncResponseTimeout(30_000)
        .disableBackoffStrategy()
        .disableAutoFetching()
        .build();
    client.subscribe("java-write").handler(orExit(Worker::write)).open();
    client.subscribe("java-read").handler(orExit(Worker::read)).open();
    client.subscribe("java-flaky").handler(Worker::fail).open();
    client.subscribe("java-decline")
        .handler((task, service) -> service.handleBpmnError(task, "DECLINED", "No funds", Map.of("balance", 3)))
        .open();
    client.start();
    System.in.read();
    System.exit(0);
  }

  static void write(ExternalTask task, ExternalTaskService service) {
    Address address = new Address();
    address.street = "Quay Street";
    address.floor = 2;
    Map<String, Object> variables = new HashMap<>(Map.of(
        "short", (short) 1, "integer", 2, "long", 3L, "double", 4.0, "boolean", true, "string", "Größe",
        "date", Date.from(Instant.parse("2030-01-31T16:00:00Z")), "bytes", new byte[] {1, 2, -1}));
    variables.put("null", null);
    variables.put("address", address);
    variables.put("addresses", new ArrayList<>(List.of(address)));
    variables.put("json", ClientValues.jsonValue("{\"a\":[1]}"));
    variables.put("xml", ClientValues.xmlValue("<a/>"));
    service.extendLock(task, 60_000);
    service.setVariables(task, Map.of("progress", 50L));
    service.complete(task, variables, Map.of("local", "mapped"));
  }

  static void read(ExternalTask task, ExternalTaskService service) {
    Map<String, String> classes = new TreeMap<>();
    task.getAllVariables().forEach((name, value) -> classes.put(name, value == null ? "null" : value.getClass().getSimpleName()));
    List<Address> addresses = task.getVariable("addresses");
    Date date = task.getVariable("date");
    List<Object> values = List.of(addresses.get(0).street, date.toInstant().toString(), task.<byte[]>getVariable("bytes")[2],
        task.getVariableTyped("json").getType().getName(), task.getVariableTyped("xml").getType().getName());
    List<String> thrown = new ArrayList<>();
    thrown.add(thrownBy(() -> service.complete(task, Map.of("id", Long.MAX_VALUE))));
    thrown.add(thrownBy(() -> service.complete(UUID.randomUUID().toString(), null, null)));
    service.unlock(task);
    thrown.add(thrownBy(() -> service.complete(task)));
    service.lock(task, 60_000);
    service.complete(task, Map.of("classes", classes, "values", new ArrayList<>(values), "thrown", thrown));
  }

  static void fail(ExternalTask task, ExternalTaskService service) {
    int retries = task.getRetries() == null ? 2 : task.getRetries() - 1;
    service.handleFailure(task, retries + " left after: " + task.getErrorMessage(), "at Worker.fail", retries, 1);
  }

  /** The client would only log it. */
  static ExternalTaskHandler orExit(ExternalTaskHandler handler) {
    return (task, service) -> {
      try {
        handler.execute(task, service);
      } catch (Throwable thrown) {
        thrown.printStackTrace();
        System.exit(1);
      }
    };
  }

  static String thrownBy(Runnable call) {
    try {
      call.run();
      return "nothing";
    } catch (ExternalTaskClientException exception) {
      return exception.getClass().getSimpleName();
    }
  }
}
