import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Runs the script on its input, which producers.ts describes, with Kafka's own producer. */
public class Produce {
  public static void main(String[] arguments) throws Exception {
    var producers = new HashMap<String, KafkaProducer<String, String>>();
    var script = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (var line : script.lines().toList()) {
      var words = line.split("\t");
      var producer = producers.get(words[0]);
      switch (words[1]) {
        case "open" -> producers.put(words[0], open(arguments[0], words[2], words.length > 3 ? words[3] : null));
        case "send" -> producer.send(new ProducerRecord<>(words[2], words[3], words[4]));
        case "flush" -> producer.flush();
        case "begin" -> producer.beginTransaction();
        case "commit" -> producer.commitTransaction();
        case "abort" -> producer.abortTransaction();
        default -> throw new IllegalArgumentException(line);
      }
    }
    producers.values().forEach(KafkaProducer::close);
  }

  static KafkaProducer<String, String> open(String brokers, String codec, String transactionalId) {
    var config = new HashMap<String, Object>(
        Map.of("bootstrap.servers", brokers, "compression.type", codec, "batch.size", 500_000, "linger.ms", 10_000));
    if (transactionalId != null) config.put("transactional.id", transactionalId);
    var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    if (transactionalId != null) producer.initTransactions();
    return producer;
  }
}
