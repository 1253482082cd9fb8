#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Arbiter.V1
{
    /// <summary>The answer to one command, once its tick has been sent.</summary>
    public sealed class Pending<T>
    {
        private readonly Func<T> get;

        internal Pending(Func<T> get) => this.get = get;

        /// <summary>Throws the command's ArbiterException if it was refused.</summary>
        public T Get() => get();
    }

    /// <summary>Gathers up to 1,000 commands, which then run in order, in one commit.</summary>
    public sealed partial class Tick
    {
        private readonly ArbiterClient client;
        private readonly ResolveBatchRequest batch;
        private List<BatchResult> results = new List<BatchResult>();

        internal Tick(ArbiterClient client, ResolveBatchRequest batch)
        {
            (this.client, this.batch) = (client, batch);
            if (batch.RequestId == "") batch.RequestId = ArbiterClient.NewRequestId();
        }

        /// <summary>If it fails, it may be sent again: it keeps its id.</summary>
        public async Task SendAsync(CancellationToken cancel = default)
        {
            if (batch.Commands.Count > 0) results = (await client.ResolveBatchAsync(batch, cancel).ConfigureAwait(false)).Results;
        }

        private Pending<T> Add<T>(BatchCommand command, Func<BatchResult, T> replyIn)
        {
            int index = batch.Commands.Count;
            batch.Commands.Add(WireMessage.Parse<BatchCommand>(command.ToByteArray()));
            return new Pending<T>(() =>
            {
                if (index >= results.Count) throw new InvalidOperationException("the tick has not been sent");
                return results[index].Error is Status error ? throw new ArbiterException(error) : replyIn(results[index]);
            });
        }
    }
}
