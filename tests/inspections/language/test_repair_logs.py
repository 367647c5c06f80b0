import pytest

PARTS = {
    "contactors": "接触器|主接触器|Contactor|Hoist contactor",
    "relays": "时间继电器|Relay",
    "inverters": "变频器|大车变频器|Inverter|VFD",
    "resistors": "电阻器|电阻箱|Braking resistor",
    "plc": "PLC|通讯|Communications",
    "sensors": "编码器|激光测距仪|Encoder|Trolley distance sensor",
    "angle_sensor": "角度传感器|Angle sensor",
    "radius_limit": "臂架角度传感器|Boom angle sensor",
    "lifting_attachment": "夹钳|抓斗|Coil lifter|Tongs|Spreader|Vacuum lifter",
    "lifting_magnet": "电磁吸盘|电磁铁|Magnet",
    "brake": "制动电磁铁|Brake magnet|Brake coil",
    "short_circuit_protection": "热继电器|Overload relay",
    "cab_fittings": "司机室空调|Air conditioner",
}
VAGUE = "其他|机械|电气设备|安全装置|传感器|主起升|Other|Electrical equipment|Safety device|Power supply|Sensor|Trolley"


@pytest.mark.parametrize(("item", "names"), PARTS.items())
def test_a_bare_part_name_is_its_item_beyond_doubt(matcher, item, names):
    read = {name: matcher.read(name, stated=True) for name in names.split("|")}
    assert {name: (match.item, doubt) for name, (match, doubt) in read.items()} == dict.fromkeys(read, (item, ""))


@pytest.mark.parametrize("name", VAGUE.split("|"))
def test_a_vague_part_is_forced_onto_no_item(matcher, name):
    match = matcher.match(name, stated=True)
    assert match.is_defect
    assert not match.item
