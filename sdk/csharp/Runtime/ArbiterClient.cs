#nullable enable
using System;
using System.Collections.Generic;
using System.Net.Http;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Arbiter.V1
{
    /// <summary>
    /// A client of one realm, which threads may share. Each call gets a request id, and is sent again until it has an
    /// answer or its deadline passes. Every failure is an ArbiterException.
    /// </summary>
    public sealed partial class ArbiterClient : IDisposable
    {
        private readonly Connection connection;

        /// <summary>The url is the HTTP port's. A handler can bring a client certificate, or trust your own authority.</summary>
        public ArbiterClient(string url = "http://127.0.0.1:8080", string realm = "", string key = "", HttpMessageHandler? handler = null) =>
            connection = new Connection(url, realm, key, handler);

        /// <summary>How long a call may take with all its tries.</summary>
        public TimeSpan Deadline { get; set; } = TimeSpan.FromSeconds(60);

        /// <summary>How long the first try may take. It doubles after each that times out.</summary>
        public TimeSpan TryTimeout { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>A random id, for a request that you may want to send again yourself.</summary>
        public static string NewRequestId() => Guid.NewGuid().ToString();

        /// <summary>Closes its connections, and cancels the calls on them.</summary>
        public void Dispose() => connection.Dispose();

        /// <summary>The options are a batch's RequestId, Time and AllOrNothing.</summary>
        public Tick NewTick(ResolveBatchRequest? options = null) =>
            new Tick(this, WireMessage.Parse<ResolveBatchRequest>(options?.ToByteArray() ?? Array.Empty<byte>()));

        /// <summary>Follows the journal, and after a lost connection goes on from where it was.</summary>
        public async IAsyncEnumerable<WatchEntriesResponse> WatchAsync(WatchEntriesRequest? start = null, [EnumeratorCancellation] CancellationToken cancel = default)
        {
            start ??= new WatchEntriesRequest();
            Tries? tries = new Tries(this);
            while (true)
            {
                // Nothing tells a quiet realm from a dead connection, so each is replaced after a while.
                using var lease = CancellationTokenSource.CreateLinkedTokenSource(cancel);
                lease.CancelAfter(new Tries(this).Lease);
                await using IAsyncEnumerator<WatchEntriesResponse> stream = WatchEntriesAsync(start, lease.Token).GetAsyncEnumerator(lease.Token);
                while (true)
                {
                    ArbiterException? lost = null;
                    try
                    {
                        if (!await stream.MoveNextAsync().ConfigureAwait(false)) break;
                    }
                    catch (ArbiterException error) when (error.Unanswered)
                    {
                        lost = error;
                    }
                    catch (OperationCanceledException) when (lease.IsCancellationRequested && !cancel.IsCancellationRequested)
                    {
                        lost = new ArbiterException(StatusCode.DeadlineExceeded, "no answer came in time");
                    }
                    if (lost != null)
                    {
                        await (tries ??= new Tries(this)).After(lost, cancel).ConfigureAwait(false);
                        break;
                    }
                    start = new WatchEntriesRequest { Cursor = stream.Current.Cursor };
                    tries = null;
                    if (stream.Current.Entry != null) yield return stream.Current;
                }
            }
        }

        // Sets a text field in the bytes alone, since the caller may use its request again.
        private static byte[] With(WireMessage request, int field, string value)
        {
            var writer = new WireWriter();
            request.WriteTo(writer);
            writer.Text(field, value);
            return writer.ToArray();
        }

        private async Task<T> Call<T>(string rpc, byte[] request, CancellationToken cancel) where T : WireMessage, new() =>
            WireMessage.Parse<T>(await new Tries(this).Call(rpc, timeout => connection.Call(rpc, request, timeout, cancel), cancel).ConfigureAwait(false));

        // Makes an id for a request that has neither one nor a token that stands in for it.
        private async Task<T> CallWithId<T>(string rpc, WireMessage request, int idField, string? id, string? token, CancellationToken cancel) where T : WireMessage, new()
        {
            id = string.IsNullOrEmpty(id + token) ? NewRequestId() : id ?? "";
            try
            {
                return await Call<T>(rpc, With(request, idField, id), cancel).ConfigureAwait(false);
            }
            catch (ArbiterException error)
            {
                error.RequestId = id;
                throw;
            }
        }

        private async IAsyncEnumerable<T> Stream<T>(string rpc, byte[] request, [EnumeratorCancellation] CancellationToken cancel) where T : WireMessage, new()
        {
            await foreach (byte[] message in connection.Stream(rpc, request, cancel).ConfigureAwait(false)) yield return WireMessage.Parse<T>(message);
        }

        private async IAsyncEnumerable<T> Pages<T>(string rpc, WireMessage request, int tokenField, Func<T, string> nextToken, [EnumeratorCancellation] CancellationToken cancel) where T : WireMessage, new()
        {
            for (byte[] bytes = request.ToByteArray(); ;)
            {
                T page = await Call<T>(rpc, bytes, cancel).ConfigureAwait(false);
                yield return page;
                if (nextToken(page) == "") yield break;
                bytes = With(request, tokenField, nextToken(page));
            }
        }
    }
}
