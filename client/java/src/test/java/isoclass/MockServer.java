package isoclass;

import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import isoclass.v1.IsoclassServiceGrpc;
import isoclass.v1.Service.ListMethodsRequest;
import isoclass.v1.Service.ListMethodsResponse;
import isoclass.v1.Service.Method;
import isoclass.v1.Service.ResampleRequest;
import isoclass.v1.Service.ResampleResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** A server on loopback that reads each upload, then answers that attempt, counted from 1. */
final class MockServer extends IsoclassServiceGrpc.IsoclassServiceImplBase
    implements ServerInterceptor, AutoCloseable {
  interface Answer extends BiConsumer<Integer, StreamObserver<ResampleResponse>> {}

  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  final List<List<ResampleRequest>> uploads = new CopyOnWriteArrayList<>();
  final List<String> tokens = new CopyOnWriteArrayList<>();
  final Client client;
  private final Answer answer;
  private final Server server;

  MockServer(Answer answer) throws IOException {
    this(answer, InsecureServerCredentials.create());
  }

  MockServer(Answer answer, ServerCredentials credentials) throws IOException {
    this.answer = answer;
    var builder = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0), credentials);
    server = builder.addService(this).intercept(this).build().start();
    client = clientBuilder().build();
  }

  ClientBuilder clientBuilder() {
    return Client.builder("127.0.0.1:" + server.getPort()).backoff(Duration.ofMillis(1));
  }

  @Override
  public StreamObserver<ResampleRequest> resample(StreamObserver<ResampleResponse> responses) {
    var upload = new ArrayList<ResampleRequest>();
    return new StreamObserver<>() {
      @Override
      public void onNext(ResampleRequest request) {
        upload.add(request);
      }

      @Override
      public void onError(Throwable cancellation) {}

      @Override
      public void onCompleted() {
        uploads.add(upload);
        answer.accept(uploads.size(), responses);
      }
    };
  }

  @Override
  public void listMethods(ListMethodsRequest request, StreamObserver<ListMethodsResponse> out) {
    out.onNext(
        ListMethodsResponse.newBuilder().addMethods(Method.newBuilder().setName("smote")).build());
    out.onCompleted();
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    tokens.add(headers.get(AUTHORIZATION));
    return next.startCall(call, headers);
  }

  @Override
  public void close() {
    client.close();
    server.shutdownNow();
  }
}
