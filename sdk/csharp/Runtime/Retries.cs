#nullable enable
using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Arbiter.V1
{
    // Keeps the time of one call's tries.
    internal sealed class Tries
    {
        private readonly Stopwatch spent = Stopwatch.StartNew();
        private readonly TimeSpan deadline;
        private TimeSpan timeout;
        private double longestPauseMs = 50;

        public Tries(ArbiterClient client) => (deadline, timeout) = (Finite(client.Deadline), Finite(client.TryTimeout));

        // How long a watch keeps one connection.
        public TimeSpan Lease => deadline < 4 * timeout ? deadline : 4 * timeout;

        // As a timer and a header can take it. Timeout.InfiniteTimeSpan is negative.
        private static TimeSpan Finite(TimeSpan span) => span < TimeSpan.Zero || span.TotalDays > 20 ? TimeSpan.FromDays(20) : span;

        // Waits until the next try is due, or throws the error if there is to be none.
        public Task After(ArbiterException error, CancellationToken cancel)
        {
            var pause = TimeSpan.FromMilliseconds(longestPauseMs * (0.5 + Guid.NewGuid().ToByteArray()[0] / 512.0));
            if (spent.Elapsed + pause >= deadline) throw error;
            if (error.Code == StatusCode.DeadlineExceeded) timeout *= 2;
            longestPauseMs = Math.Min(2 * longestPauseMs, 2000);
            return Task.Delay(pause, cancel);
        }

        public async Task<byte[]> Call(string rpc, Func<TimeSpan, Task<byte[]>> send, CancellationToken cancel)
        {
            // These have no request id, and a second call would not give the first one's answer.
            bool repeatable = !(rpc is "KeyService/CreateKey" or "RealmService/CreateRealm" or "RealmService/PushPack");
            while (true)
            {
                var left = TimeSpan.FromTicks(Math.Max((deadline - spent.Elapsed).Ticks, TimeSpan.TicksPerMillisecond));
                try
                {
                    return await send(repeatable && timeout < left ? timeout : left).ConfigureAwait(false);
                }
                catch (ArbiterException error) when (repeatable ? error.Unanswered : error.Reason == "OVERLOADED")
                {
                    await After(error, cancel).ConfigureAwait(false);
                }
            }
        }
    }
}
