#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Arbiter.V1
{
    // Single calls, in the Connect protocol.
    internal sealed class Connection : IDisposable
    {
        private const int HeadBytes = 5;
        private const int EndOfStream = 2;

        private readonly HttpClient http;
        private readonly CancellationTokenSource disposed = new CancellationTokenSource();

        public Connection(string url, string realm, string key, HttpMessageHandler? handler)
        {
            // Under Mono the default is two connections, of which a watch would keep one.
            http = new HttpClient(handler ?? new HttpClientHandler { MaxConnectionsPerServer = 256 })
            {
                BaseAddress = new Uri(url.TrimEnd('/') + "/"),
                Timeout = Timeout.InfiniteTimeSpan,
            };
            if (realm != "") http.DefaultRequestHeaders.Add("arbiter-realm", realm);
            if (Regex.IsMatch(key.Trim(), "[^!-~]")) throw new ArgumentException("the key has a character that no key has", nameof(key));
            if (key != "") http.DefaultRequestHeaders.Authorization = new AuthenticationHeaderValue("Bearer", key.Trim());
        }

        public void Dispose()
        {
            disposed.Cancel();
            http.Dispose();
        }

        public async Task<byte[]> Call(string rpc, byte[] body, TimeSpan timeout, CancellationToken cancel)
        {
            using var timer = CancellationTokenSource.CreateLinkedTokenSource(cancel);
            timer.CancelAfter(timeout);
            using HttpRequestMessage request = Post(rpc, body, "application/proto");
            request.Headers.Add("Connect-Timeout-Ms", FormattableString.Invariant($"{(long)timeout.TotalMilliseconds}"));
            using HttpResponseMessage response = await Send(request, HttpCompletionOption.ResponseContentRead, timer.Token, cancel).ConfigureAwait(false);
            return await response.Content.ReadAsByteArrayAsync().ConfigureAwait(false);
        }

        public async IAsyncEnumerable<byte[]> Stream(string rpc, byte[] body, [EnumeratorCancellation] CancellationToken cancel)
        {
            var framed = new byte[HeadBytes + body.Length];
            BinaryPrimitives.WriteInt32BigEndian(framed.AsSpan(1), body.Length);
            body.CopyTo(framed, HeadBytes);
            using HttpRequestMessage request = Post(rpc, framed, "application/connect+proto");
            using var either = CancellationTokenSource.CreateLinkedTokenSource(cancel, disposed.Token);
            cancel = either.Token;
            using HttpResponseMessage response = await Send(request, HttpCompletionOption.ResponseHeadersRead, cancel, cancel).ConfigureAwait(false);
            Stream stream = await response.Content.ReadAsStreamAsync().ConfigureAwait(false);
            try
            {
                while (true)
                {
                    byte[] head = await Guard(() => Read(stream, HeadBytes, cancel), cancel).ConfigureAwait(false);
                    int length = BinaryPrimitives.ReadInt32BigEndian(head.AsSpan(1));
                    byte[] message = await Guard(() => Read(stream, length, cancel), cancel).ConfigureAwait(false);
                    if (head[0] != EndOfStream) yield return message;
                    else if (ArbiterException.FromJson(message) is ArbiterException error) throw error;
                    else yield break;
                }
            }
            finally
            {
                await HangUp(stream).ConfigureAwait(false);
            }
        }

        // Disposing of a response drains it for seconds, in which an AutoAttack would swing on. A read that is
        // cancelled closes its connection at once.
        private static async Task HangUp(Stream stream)
        {
            using var stop = new CancellationTokenSource();
            try
            {
                Task draining = stream.CopyToAsync(System.IO.Stream.Null, stop.Token);
                stop.Cancel();
                await draining.ConfigureAwait(false);
            }
            catch (Exception error) when (error is OperationCanceledException or IOException or WebException or ObjectDisposedException)
            {
                // It is closed, which is all that was wanted.
            }
        }

        private static HttpRequestMessage Post(string rpc, byte[] body, string type) =>
            new HttpRequestMessage(HttpMethod.Post, "arbiter.v1." + rpc)
            {
                Content = new ByteArrayContent(body) { Headers = { ContentType = new MediaTypeHeaderValue(type) } },
            };

        private Task<HttpResponseMessage> Send(HttpRequestMessage request, HttpCompletionOption until, CancellationToken timer, CancellationToken cancel) =>
            Guard(async () =>
            {
                HttpResponseMessage response = await http.SendAsync(request, until, timer).ConfigureAwait(false);
                if (response.StatusCode == HttpStatusCode.OK) return response;
                using (response)
                {
                    // What is not Arbiter's own error is from a proxy on the way.
                    int status = (int)response.StatusCode;
                    throw ArbiterException.FromJson(await response.Content.ReadAsByteArrayAsync().ConfigureAwait(false))
                        ?? new ArbiterException(status is 429 or >= 502 ? StatusCode.Unavailable : StatusCode.Unknown, $"HTTP {status}");
                }
            }, cancel);

        private static async Task<byte[]> Read(Stream stream, int length, CancellationToken cancel)
        {
            var bytes = new byte[length];
            for (int at = 0, read; at < length; at += read)
            {
                read = await stream.ReadAsync(bytes.AsMemory(at), cancel).ConfigureAwait(false);
                if (read == 0) throw new EndOfStreamException("the stream was cut off");
            }
            return bytes;
        }

        // Makes an ArbiterException of each way in which a connection fails, unless the caller has cancelled.
        private static async Task<T> Guard<T>(Func<Task<T>> work, CancellationToken cancel)
        {
            try
            {
                return await work().ConfigureAwait(false);
            }
            catch (Exception error) when (error is HttpRequestException or IOException or WebException or OperationCanceledException || cancel.IsCancellationRequested)
            {
                cancel.ThrowIfCancellationRequested();
                throw error is OperationCanceledException
                    ? new ArbiterException(StatusCode.DeadlineExceeded, "no answer came in time")
                    : new ArbiterException(StatusCode.Unavailable, error.GetBaseException().Message);
            }
        }
    }
}
