#nullable enable
using System;
using System.IO;
using System.Text;

namespace Arbiter.V1
{
    /// <summary>A message of the API, in protobuf's binary format.</summary>
    public abstract class WireMessage
    {
        internal abstract string TypeName { get; }

        /// <summary>The message as protobuf's bytes.</summary>
        public byte[] ToByteArray()
        {
            var writer = new WireWriter();
            WriteTo(writer);
            return writer.ToArray();
        }

        /// <summary>Reads a message from protobuf's bytes. Fields of later releases are passed over.</summary>
        public static T Parse<T>(byte[] bytes) where T : WireMessage, new() =>
            new WireReader(bytes, 0, bytes.Length).Rest<T>();

        internal abstract void WriteTo(WireWriter writer);

        // False for a field that it does not have.
        internal abstract bool ReadField(int tag, WireReader reader);
    }

    internal sealed class WireWriter : MemoryStream
    {
        public void Varint(int field, long value)
        {
            Raw(field << 3);
            Raw(value);
        }

        public void ZigZag(int field, long value) => Varint(field, value << 1 ^ value >> 63);

        public void Fixed64(int field, long value)
        {
            Raw(field << 3 | 1);
            for (int shift = 0; shift < 64; shift += 8) WriteByte((byte)(value >> shift));
        }

        public void Bytes(int field, byte[] value)
        {
            Raw(field << 3 | 2);
            Raw(value.Length);
            Write(value, 0, value.Length);
        }

        public void Text(int field, string value) => Bytes(field, Encoding.UTF8.GetBytes(value));

        private void Raw(long value)
        {
            ulong rest = unchecked((ulong)value);
            for (; rest >= 0x80; rest >>= 7) WriteByte((byte)(rest & 0x7F | 0x80));
            WriteByte((byte)rest);
        }
    }

    internal sealed class WireReader
    {
        private readonly byte[] bytes;
        private readonly int end;
        private int at;

        public WireReader(byte[] bytes, int start, int end) => (this.bytes, at, this.end) = (bytes, start, end);

        public bool More => at < end;

        public long Varint()
        {
            long value = 0;
            for (int shift = 0; ; shift += 7)
            {
                byte next = bytes[Take(1)];
                value |= (long)(next & 0x7F) << shift;
                if (next < 0x80) return value;
            }
        }

        public long ZigZag()
        {
            long value = Varint();
            return (long)((ulong)value >> 1) ^ -(value & 1);
        }

        public long Fixed64() => System.Buffers.Binary.BinaryPrimitives.ReadInt64LittleEndian(bytes.AsSpan(Take(8)));

        // What comes behind a length.
        public WireReader Inner()
        {
            int start = Take(Varint());
            return new WireReader(bytes, start, at);
        }

        public byte[] Bytes()
        {
            WireReader inner = Inner();
            return bytes.AsSpan(inner.at, inner.end - inner.at).ToArray();
        }

        public string Text() => Encoding.UTF8.GetString(Bytes());

        public T Rest<T>() where T : WireMessage, new()
        {
            var message = new T();
            while (More)
            {
                int tag = (int)Varint();
                if (!message.ReadField(tag, this)) Skip(tag & 7);
            }
            return message;
        }

        private void Skip(int wireType) => _ = wireType switch
        {
            0 => Varint(),
            1 => Take(8),
            2 => Take(Varint()),
            5 => Take(4),
            _ => throw new InvalidDataException("the bytes are no protobuf message"),
        };

        private int Take(long count)
        {
            if (count < 0 || count > end - at) throw new InvalidDataException("the message is cut short");
            at += (int)count;
            return at - (int)count;
        }
    }
}
