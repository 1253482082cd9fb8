#nullable enable
using System;

namespace Arbiter.V1
{
    public sealed partial class Timestamp
    {
        /// <summary>The same instant.</summary>
        public static implicit operator Timestamp(DateTimeOffset time) => new Timestamp
        {
            Seconds = time.ToUnixTimeSeconds(),
            Nanos = (int)(time.UtcTicks % TimeSpan.TicksPerSecond * 100),
        };

        /// <summary>The same instant.</summary>
        public DateTimeOffset ToDateTimeOffset() => DateTimeOffset.FromUnixTimeSeconds(Seconds).AddTicks(Nanos / 100);
    }

    public sealed partial class Duration
    {
        /// <summary>The same length of time.</summary>
        public static implicit operator Duration(TimeSpan span) => new Duration
        {
            Seconds = span.Ticks / TimeSpan.TicksPerSecond,
            Nanos = (int)(span.Ticks % TimeSpan.TicksPerSecond * 100),
        };

        /// <summary>The same length of time.</summary>
        public TimeSpan ToTimeSpan() => TimeSpan.FromTicks(Seconds * TimeSpan.TicksPerSecond + Nanos / 100);
    }

    public sealed partial class Value
    {
        /// <summary>A stat's number.</summary>
        public static implicit operator Value(double number) => new Value { NumberValue = number };

        /// <summary>A stat's choice, dice or id.</summary>
        public static implicit operator Value(string text) => new Value { StringValue = text };

        /// <summary>A stat's flag.</summary>
        public static implicit operator Value(bool flag) => new Value { BoolValue = flag };
    }

    public sealed partial class Any
    {
        /// <summary>What it holds, or null if that is of another type.</summary>
        public T? Unpack<T>() where T : WireMessage, new() =>
            TypeUrl.EndsWith("/" + new T().TypeName, StringComparison.Ordinal) ? Parse<T>(Value) : null;
    }
}
