#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Xml;
using System.Xml.Linq;

namespace Arbiter.V1
{
#pragma warning disable CS1591 // They are gRPC's.
    /// <summary>The canonical codes of gRPC.</summary>
    public enum StatusCode
    {
        Ok, Canceled, Unknown, InvalidArgument, DeadlineExceeded, NotFound, AlreadyExists, PermissionDenied,
        ResourceExhausted, FailedPrecondition, Aborted, OutOfRange, Unimplemented, Internal, Unavailable, DataLoss,
        Unauthenticated,
    }
#pragma warning restore CS1591

    /// <summary>Why a call failed, or why a command in a batch was refused. Branch on the Reason.</summary>
    public sealed class ArbiterException : Exception
    {
        /// <summary>From a refusal inside a reply.</summary>
        public ArbiterException(Status status) : base(status.Message)
        {
            T? Detail<T>() where T : WireMessage, new() =>
                status.Details.Select(each => each.Unpack<T>()).FirstOrDefault(each => each != null);
            ErrorInfo info = Detail<ErrorInfo>() ?? new ErrorInfo();
            Code = (StatusCode)status.Code;
            Reason = info.Reason;
            Facts = info.Metadata;
            Field = Detail<BadRequest>()?.FieldViolations.FirstOrDefault()?.Field;
            RetryDelay = Detail<RetryInfo>()?.RetryDelay?.ToTimeSpan();
        }

        internal ArbiterException(StatusCode code, string message) : this(new Status { Code = (int)code, Message = message })
        {
        }

        /// <summary>What kind of failure it is.</summary>
        public StatusCode Code { get; }

        /// <summary>Such as "OUT_OF_AMMO". Empty if no answer came from Arbiter.</summary>
        public string Reason { get; }

        /// <summary>Such as range_cm.</summary>
        public IReadOnlyDictionary<string, string> Facts { get; }

        /// <summary>The field at fault, if the error names one.</summary>
        public string? Field { get; }

        /// <summary>How long until the rules would allow it, if that is known.</summary>
        public TimeSpan? RetryDelay { get; }

        /// <summary>The id under which the call was sent, which may be one that the SDK made.</summary>
        public string RequestId { get; internal set; } = "";

        /// <summary>No answer was reached, or it was lost. The same request may be sent again.</summary>
        public bool Unanswered =>
            Code is StatusCode.Unavailable or StatusCode.DeadlineExceeded or StatusCode.Canceled || Reason == "OVERLOADED";

        // From the JSON of a failed call, or that which ends a stream. Null if it holds no error.
        internal static ArbiterException? FromJson(byte[] json)
        {
            XElement root;
            try
            {
                using XmlReader reader = JsonReaderWriterFactory.CreateJsonReader(json, XmlDictionaryReaderQuotas.Max);
                root = XElement.Load(reader);
            }
            catch (XmlException)
            {
                return null;
            }
            XElement error = root.Element("error") ?? root;
            if (!Enum.TryParse(error.Element("code")?.Value.Replace("_", ""), ignoreCase: true, out StatusCode code)) return null;
            var status = new Status { Code = (int)code, Message = error.Element("message")?.Value ?? "" };
            foreach (XElement detail in error.Elements("details").Elements())
            {
                string value = detail.Element("value")?.Value ?? "";
                status.Details.Add(new Any
                {
                    TypeUrl = "/" + detail.Element("type")?.Value,
                    Value = Convert.FromBase64String(value.PadRight((value.Length + 3) / 4 * 4, '=')),
                });
            }
            return new ArbiterException(status);
        }
    }
}
